"""The audit page: server-rendered, on loopback, with nothing fetched from elsewhere."""
