"""HTML pages, figures and the other exports of a run."""
