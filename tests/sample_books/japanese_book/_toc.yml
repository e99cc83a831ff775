format: jb-book
root: chapters/index
options: {numbered: true}
chapters:
  - file: chapters/01-likelihood
  - file: chapters/02-losses
  - file: chapters/glossary
