; A tag in lower case is an element of the page, and no variable.
([
  (jsx_opening_element name: (identifier) @ignore)
  (jsx_closing_element name: (identifier) @ignore)
  (jsx_self_closing_element name: (identifier) @ignore)
] (#match? @ignore "^[a-z]"))
(jsx_element) @block
