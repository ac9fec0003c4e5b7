apiVersion: v2
name: fujizuka
description: Workers that emulate Fugaku together, and a Job that submits a script to them
version: 0.1.0
appVersion: 0.1.0
