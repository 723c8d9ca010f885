import json

import pytest
from harness import STOCK_PROVIDERS


@pytest.fixture(params=["host", "process"])
def board(request, tmp_path):
    """A board file. A test that takes it runs twice: with the stock providers in the host, and in child processes."""
    path = tmp_path / "isolation.yaml"
    path.write_text(json.dumps({"providers": {name: {"isolation": request.param} for name in STOCK_PROVIDERS}}))
    return path
