module example.com/pulumi-shelf/provider

go 1.21
