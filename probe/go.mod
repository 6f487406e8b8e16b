module bridgefuzz/probe

go 1.25.11

require github.com/pulumi/pulumi-terraform-bridge/v3 v3.137.0

replace github.com/hashicorp/terraform-plugin-sdk/v2 => github.com/pulumi/terraform-plugin-sdk/v2 v2.0.0-20260318212141-5525259d096b
