from cruise_planner.cli import main

raise SystemExit(main())
