<?xml version="1.0" encoding="UTF-8"?>
<!-- Without this file, a server with enableImplicitBeanArchives="false" does not load the extension. -->
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="annotated"/>
