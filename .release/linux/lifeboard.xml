<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-pattern">
    <comment>Game of Life pattern</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifeboard"/>
    <!-- A picture format has this ending too, with the usual weight of 50. -->
    <glob pattern="*.rle" weight="60"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life106"/>
    <glob pattern="*.mc"/>
    <glob pattern="*.mcl"/>
  </mime-type>
  <mime-type type="application/x-compressed-life-pattern">
    <comment>Compressed Game of Life pattern</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="lifeboard"/>
    <glob pattern="*.rle.gz"/>
    <glob pattern="*.mc.gz"/>
  </mime-type>
  <mime-type type="application/x-lifeboard">
    <comment>Lifeboard board with its history</comment>
    <icon name="lifeboard"/>
    <glob pattern="*.lifeboard"/>
  </mime-type>
</mime-info>
