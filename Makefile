QGIS ?= 3.44
RUN := build/qgis-$(QGIS)/run

.PHONY: env test lint

env: $(RUN)

$(RUN): environment.yml scripts/create_env.py
	python3 -m venv build/bootstrap
	build/bootstrap/bin/pip install -q py-rattler pyyaml
	build/bootstrap/bin/python scripts/create_env.py $(@D) $(QGIS)

test: $(RUN)
	QT_QPA_PLATFORM=offscreen $(RUN) python -m pytest

lint: $(RUN)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) flake8 --select=QGS cruise_planner/qgis_plugin
