version: '1.0'
# Helm leaves this as it is, and the work-distributor fills it in for each cluster.
hostname: shop.${DOMAIN}
