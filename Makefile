QGIS ?= 3.44
OLDEST_QGIS := 3.40
RUN := build/qgis-$(QGIS)/run
MINIMUM := build/minimum
DEMO := build/demo

.PHONY: run env test test-oldest test-minimum lint package scan translations compiled-translations screenshots bench soak

# Plan on the sample town, and open QGIS on the result where there is a display.
run: compiled-translations
	mkdir -p $(DEMO)
	$(RUN) python -m cruise_planner demo -o $(DEMO)/plan.gpkg --map $(DEMO)/plan.png --overwrite
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		$(RUN) python scripts/open_in_qgis.py $(DEMO)/plan.gpkg $(DEMO)/qgis; \
	else echo "There is no display, so QGIS stays closed. The map is $(DEMO)/plan.png."; fi

env: $(RUN)

$(RUN): environment.yml scripts/create_env.py
	python3 -m venv build/bootstrap
	build/bootstrap/bin/pip install -q py-rattler pyyaml
	build/bootstrap/bin/python scripts/create_env.py $(@D) $(QGIS)

# TESTS narrows the run: make test TESTS=tests/outputs. WORKERS=0 keeps it in one process.
# Bytecode is kept, or each worker and each program that a test starts would compile everything again.
# QGIS's hook on every import only serves to unload plugins. The files go out in their own order, which
# ends with quick ones, so the workers finish together.
WORKERS ?= auto
test: compiled-translations
	QT_QPA_PLATFORM=offscreen PYTHONDONTWRITEBYTECODE= QGIS_NO_OVERRIDE_IMPORT=1 $(RUN) python -m pytest \
		$(if $(filter-out 0,$(WORKERS)),-n $(WORKERS) --dist loadfile --no-loadscope-reorder) $(TESTS)

test-oldest:
	$(MAKE) test QGIS=$(OLDEST_QGIS) TESTS="tests/qgis_plugin tests/outputs"

# Everything that needs no QGIS, on the oldest Python and packages that pyproject.toml allows.
test-minimum: $(MINIMUM)/pins.txt
	PROJ_NETWORK=OFF $(MINIMUM)/bin/python -m pytest --ignore=tests/qgis_plugin --ignore=tests/test_translations.py $(TESTS)

$(MINIMUM)/pins.txt: pyproject.toml scripts/create_minimum_env.py
	python3.11 scripts/create_minimum_env.py $(@D)

# QGS2 are flake8-qgis's experimental rules, which guess at calls by their names.
lint: $(RUN)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports
	$(RUN) flake8 --select=QGS --extend-ignore=QGS2 cruise_planner/qgis_plugin

package: compiled-translations
	$(RUN) python scripts/package.py dist

# The QGIS plugin repository runs bandit on the zip and blocks on any finding.
scan: compiled-translations
	rm -rf build/scan
	$(RUN) python -m zipfile -e "$$($(RUN) python scripts/package.py build/scan)" build/scan
	$(RUN) bandit -q -r build/scan/cruise_planner

# Collects new texts into i18n/*.ts, then compiles them.
translations: $(RUN)
	$(RUN) python scripts/translations.py

compiled-translations: $(RUN)
	$(RUN) python scripts/translations.py --compile-only

screenshots: compiled-translations
	$(RUN) python scripts/screenshots.py

# Both need the real cities: set CRUISE_PLANNER_TEST_DATA. Leave the machine to them.
BENCHMARKS ?= speed tools search solvers learning paper scale gravity times run_times riders redesign editing simulate paths pickups refuel
bench: $(RUN)
	set -e; for name in $(BENCHMARKS); do $(RUN) python -m benchmarks.$$name; done

PLANS ?= 1000
soak: $(RUN)
	$(RUN) python -m benchmarks.soak $(PLANS)
