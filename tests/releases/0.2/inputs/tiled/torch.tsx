<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="torch" tilewidth="12" tileheight="33" tilecount="4" columns="4" objectalignment="bottom">
 <tileoffset x="10" y="-10"/>
 <grid orientation="isometric" width="32" height="32"/>
 <properties>
  <property name="anchor_x" type="int" value="6"/>
  <property name="anchor_y" type="int" value="27"/>
  <property name="sprite" value="torch"/>
 </properties>
 <image source="torch.png" width="48" height="33"/>
 <tile id="1"><properties><property name="facing" value="east"/></properties></tile>
</tileset>
