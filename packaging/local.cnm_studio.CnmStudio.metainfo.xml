<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.cnm_studio.CnmStudio</id>
  <name>CNM Studio</name>
  <summary>Caption photos, and see why the model chose each word</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      CNM Studio captions your photos on your own computer, and animates how each word came about: which neural module
      spoke, which regions it looked at, and which regions it related.
    </p>
    <ul>
      <li>Caption whole folders, then review and correct the captions</li>
      <li>Ask what if, test whether the attention is faithful, and teach with a live lesson</li>
      <li>Run blind side-by-side evaluations with people</li>
    </ul>
  </description>
  <launchable type="desktop-id">cnm-studio.desktop</launchable>
  <provides>
    <binary>cnm-studio</binary>
    <binary>cnm</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
