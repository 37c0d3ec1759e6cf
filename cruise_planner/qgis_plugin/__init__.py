"""The QGIS plugin: the only package that imports QGIS or Qt."""
