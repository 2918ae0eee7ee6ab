import pytest


@pytest.fixture
def paused(sample, monkeypatch):
    """A project whose runs stay queued."""
    monkeypatch.setattr(sample.jobs, "ensure_supervisor", lambda: None)
    return sample
