# Where the claims were made. Each may also have a `url`.
EXAMPLE: {title: A made-up announcement}
