title: Do the claims hold?
introduction: Each claim is set beside a model whose inputs all have an origin.  # Markdown
scenario: h100-cluster  # what the claims are about: a name from `clusterbook list`, or a file of yours in this folder
