name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build the PDFs and slides, then the site that links to them
        run: |
          shopt -s nullglob
          make pdf slides
          for folder in locale/*/; do
            make pdf slides LANGUAGE="$(basename "$folder")"
          done
          make book
        env:
          BOOK_REPO_URL: ${{ github.server_url }}/${{ github.repository }}
          BOOK_SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
