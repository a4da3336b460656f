"""Runs a notebook's cells in this process, and renders each one's last value. Usage: run_notebook.py FILE.ipynb"""

import ast
import json
import sys
from pathlib import Path

names: dict[str, object] = {}
pages = []
for cell in json.loads(Path(sys.argv[1]).read_text("utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        code = ast.parse("".join(cell["source"]))
        last = ast.unparse(code.body.pop()) if isinstance(code.body[-1], ast.Expr) else "None"
        exec(ast.unparse(code), names)
        value = eval(last, names)
        pages.append(getattr(value, "_repr_html_", value.__repr__)())
assert any("<svg" in page for page in pages), "the notebook shows no plot"
