<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-crestline">
    <comment>Crestline project</comment>
    <comment xml:lang="zh_CN">Crestline 项目</comment>
    <icon name="crestline"/>
    <glob pattern="*.crestline"/>
  </mime-type>
</mime-info>
