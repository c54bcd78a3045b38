"""Tables, migrations and queries. Knows no model and no log format."""
