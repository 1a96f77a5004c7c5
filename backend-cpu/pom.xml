<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-backend-cpu</artifactId>
  <name>Weft back end: CPU</name>
  <description>The two devices that need no driver: cpu and reference.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-dsl</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
