Beside Weft, this jar holds the following libraries. Each is under its own licence, as its pom gives it.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.name} (${library.groupId}:${library.artifactId}:${library.version})
  ${library.url}
<#list library.licenses as licence>
  ${licence.name}: ${licence.url}
</#list>
</#list>
