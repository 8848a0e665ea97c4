<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="turf" tilewidth="14" tileheight="8" tilecount="1" columns="1" objectalignment="bottom">
 <tileoffset x="1" y="0"/>
 <grid orientation="isometric" width="16" height="8"/>
 <properties>
  <property name="anchor_x" type="int" value="7"/>
  <property name="anchor_y" type="int" value="4"/>
  <property name="ground" type="bool" value="true"/>
  <property name="sprite" type="string" value="turf"/>
 </properties>
 <image source="turf.png" width="14" height="8"/>
 <tile id="0">
  <properties>
   <property name="facing" type="string" value="south"/>
  </properties>
 </tile>
</tileset>
