name: boutique
description: An eleven-service shop in two environments
runtime: nodejs
