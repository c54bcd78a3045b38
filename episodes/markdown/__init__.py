"""What readers of Markdown share."""
