<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>CruisePlanner</name>
    <message>
      <source>"{crs}" is not a known coordinate system for {file}. Give a code such as EPSG:4326.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A coordinate of the depot</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>A scheme needs a name.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cannot read the scheme: {cause}. Each line must look like this one: weight = 1.5</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Cruise Planner: design bus routes</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Episodes per check</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Give a budget: the longest route that you would accept.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>In OSGeo4W Setup, select: {packages}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Install the current QGIS for macOS, which brings them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Install these with your system's package manager: {packages}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Latitude and longitude, or x and y, seem to be swapped. Swap them back.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Run: {command}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The CRS or its zone is probably wrong. Set the CRS that the layer was made in.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The R² threshold</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The budget (km)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The discount</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The driving side</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The effort</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The episode limit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The file holds no rewards. Start from a copy of a preset.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The file is too large to be a scheme.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The file states no encoding; its text was read as {encoding}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The greedy share</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The key {key} appears twice. Remove one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The learning rate</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The method</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The seed</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The sharpest turn (degrees)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The snapping distance (m)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The step limit</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The text in {file} cannot be decoded. Set the encoding, such as UTF-8 or GBK.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vehicle's height (m)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vehicle's length (m)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vehicle's weight (t)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The vehicle's width (m)</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>The zone prefix of the eastings differs from the CRS; the eastings were followed.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>There is no scheme or scheme file called {name}. The presets are {presets}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>These Python packages are missing: {packages}. {remedy} Then restart QGIS.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>These settings have format version {version!r}. Update Cruise Planner to read them.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>They look like degrees. Set the CRS to EPSG:4326.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>They look like metres or feet. Set the CRS that the layer was made in.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>This scheme has format version {version!r}. Update Cruise Planner to read it.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Two schemes are called {name}. Rename or remove one.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>Unknown key {key}. Did you mean {nearest}?</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>it ends too early</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>it has no layer</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>its {suffix} file is missing</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>places.band_values must not rise with distance.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>places.bands_m and places.band_values need the same number of entries, 1 to {most}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>places.bands_m must go from the nearest band to the furthest.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} and the roads do not overlap: only one of them is on a local grid. Save both in the same coordinate system.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} does not exist. Check the path.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} does not overlap the area of its CRS, {crs}: its coordinates lie near {x:.8g}, {y:.8g}. {cause}</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} has no coordinate system (CRS), so it does not overlap the other layers. A .prj file may be missing. Set its CRS, such as EPSG:4326, or "local" for a site grid in metres.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} has no field "{field}". Choose one of: {fields}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} has no layer "{layer}". Choose one of: {layers}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} has several layers. Name one of: {layers}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} has {count:,} features; the limit is {limit:,}. Clip it to the area of the plan.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} holds no geometry. Choose a map layer.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} is damaged, cut off or not a map layer ({cause}). Copy or export it again.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{file} unpacks to more than the limit of {limit:g} GB. Clip it to the area of the plan.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{key} must be a section, written as [{key}].</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{key} must be true or false.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} must be a number from {low:.10g} to {high:.10g}, not {value}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} must be a whole number, not {value}.</source>
      <translation type="unfinished" />
    </message>
    <message>
      <source>{name} must be one of {choices}, not {value!r}.</source>
      <translation type="unfinished" />
    </message>
  </context>
</TS>
