<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="hero (objects)" tilewidth="10" tileheight="21" tilecount="4" columns="4" objectalignment="bottom">
 <tileoffset x="0" y="3"/>
 <grid orientation="isometric" width="16" height="8"/>
 <properties>
  <property name="anchor_x" type="int" value="5"/>
  <property name="anchor_y" type="int" value="18"/>
  <property name="ground" type="bool" value="false"/>
  <property name="sprite" type="string" value="hero"/>
 </properties>
 <image source="../tiles/hero.png" width="40" height="21"/>
 <tile id="0">
  <properties>
   <property name="clip" type="string" value="sway"/>
   <property name="facing" type="string" value="north"/>
  </properties>
  <animation>
   <frame tileid="0" duration="500"/>
   <frame tileid="2" duration="250"/>
  </animation>
 </tile>
 <tile id="1">
  <properties>
   <property name="clip" type="string" value="sway"/>
   <property name="facing" type="string" value="south"/>
  </properties>
  <animation>
   <frame tileid="1" duration="500"/>
   <frame tileid="3" duration="250"/>
  </animation>
 </tile>
 <tile id="2">
  <properties>
   <property name="clip" type="string" value="sway"/>
   <property name="clip_speed" type="float" value="0"/>
   <property name="clip_start" type="float" value="0.500000"/>
   <property name="facing" type="string" value="north"/>
  </properties>
 </tile>
 <tile id="3">
  <properties>
   <property name="clip" type="string" value="sway"/>
   <property name="clip_speed" type="float" value="0"/>
   <property name="clip_start" type="float" value="0.500000"/>
   <property name="facing" type="string" value="south"/>
  </properties>
 </tile>
</tileset>
