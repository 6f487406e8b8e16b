//! Strings of the formats that validators most often ask for, two of each.

pub(super) const FORMATS: [[&str; 2]; 18] = [
    ["example", "another"],
    ["00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"],
    ["192.0.2.1", "192.0.2.2"],
    ["192.0.2.0/24", "198.51.100.0/24"],
    ["https://example.com/a", "https://example.com/b"],
    [r#"{"a":1}"#, r#"{"a":2}"#],
    ["2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z"],
    ["PT5M", "PT15M"],
    ["5m", "15m"],
    ["example.com", "example.org"],
    ["example.com.", "example.org."],
    ["a@example.com", "b@example.com"],
    ["YQ==", "Yg=="],
    ["2001:db8::1", "2001:db8::2"],
    ["02:00:00:00:00:01", "02:00:00:00:00:02"],
    ["10:00", "11:00"],
    ["arn:aws:iam::123456789012:role/a", "arn:aws:iam::123456789012:role/b"],
    ["Example-passw0rd-1", "Example-passw0rd-2"],
];
