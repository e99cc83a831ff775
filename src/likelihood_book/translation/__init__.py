"""One source in every language: a file's messages, their catalogues, and the translated file."""
