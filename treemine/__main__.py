"""`python -m treemine`."""

from treemine.cli import main

raise SystemExit(main())
