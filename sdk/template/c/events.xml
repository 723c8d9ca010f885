<?xml version="1.0" encoding="UTF-8"?>
<events>
  <category name="@name@">
    <event counter="@name@_ramp" title="@name@" name="Ramp" class="absolute" default="yes"/>
    <event counter="@name@_open_files" title="@name@" name="Open files" class="absolute" default="yes"/>
  </category>
</events>
