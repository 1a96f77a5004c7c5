<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-backend-common</artifactId>
  <name>Weft back ends: common code</name>
  <description>What the back ends of drivers share.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-dsl</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
