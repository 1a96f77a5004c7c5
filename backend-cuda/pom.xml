<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-backend-cuda</artifactId>
  <name>Weft back end: CUDA</name>
  <description>Runs kernels on NVIDIA's GPUs through CUDA's driver API.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-backend-common</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
