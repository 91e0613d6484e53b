<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="depot" tilewidth="16" tileheight="16" tilecount="16" columns="8">
 <image source="depot.png" width="128" height="32"/>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="0" y="5" width="16" height="6"/>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="5" y="5" width="11" height="6"/>
   <object id="2" x="5" y="11" width="6" height="5"/>
  </objectgroup>
 </tile>
 <tile id="10">
  <objectgroup draworder="index">
   <object id="1" x="0" y="5" width="16" height="6"/>
   <object id="2" x="5" y="11" width="6" height="5"/>
  </objectgroup>
 </tile>
 <tile id="11">
  <properties>
   <property name="height" type="float" value="2.4"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="6" width="16" height="4"/>
  </objectgroup>
 </tile>
 <tile id="12">
  <properties>
   <property name="height" type="float" value="1.1"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="3" width="16" height="10"/>
  </objectgroup>
 </tile>
 <tile id="13">
  <properties>
   <property name="height" type="float" value="2"/>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="1,6 6,1 13,2 15,9 11,15 3,13"/>
   </object>
  </objectgroup>
 </tile>
</tileset>
