"""What a browser opens: the answer forms, the feedback and the report. Each is one whole file."""
