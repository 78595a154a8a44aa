image: registry.example.com/shop
version: '1.0'
hostname: shop.example.com
