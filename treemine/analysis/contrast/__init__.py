"""`treemine contrast`: subtrees as the patterns of `common/contrast/`."""
