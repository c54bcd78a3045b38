"""The command line. Command modules parse, call and print."""
