"""What the interop tests share: a client, servers, and the differential engine."""
