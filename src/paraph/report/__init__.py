"""Pages and pictures for people. Each module imports Matplotlib or Jinja only if it needs them."""
