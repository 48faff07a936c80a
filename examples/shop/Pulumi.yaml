name: shop
description: A web tier, an API and a database that reach only what they need
runtime: nodejs
