from graphlib import TopologicalSorter

import grimp


def test_no_imports_go_round_in_a_circle():
    """`lint-imports` compares siblings, so it misses a circle through a package's `__init__`."""
    graph = grimp.build_graph("balance", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
