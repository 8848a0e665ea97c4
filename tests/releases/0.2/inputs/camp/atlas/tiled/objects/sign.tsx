<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sign (objects)" tilewidth="8" tileheight="8" tilecount="1" columns="1" objectalignment="bottom">
 <tileoffset x="0" y="1"/>
 <grid orientation="orthogonal" width="16" height="16"/>
 <properties>
  <property name="anchor_x" type="int" value="4"/>
  <property name="anchor_y" type="int" value="7"/>
  <property name="ground" type="bool" value="false"/>
  <property name="sprite" type="string" value="sign"/>
 </properties>
 <image source="../tiles/sign.png" width="8" height="8"/>
 <tile id="0">
  <properties>
   <property name="facing" type="string" value="south"/>
  </properties>
 </tile>
</tileset>
