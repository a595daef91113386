"""The reports that are the same for graphs and for trees. `treemine` uses them too."""
