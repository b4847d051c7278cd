# Upgrades every fleet's proxies at the weekend, one fleet at a time. See docs/upgrades.md.
apiVersion: holdfast.dev/v1alpha1
kind: UpgradePlan
metadata:
  name: weekend
spec:
  version: 1.1.0
  window:
    days: [saturday, sunday]
    startTime: '8:00'
    endTime: '16:00'
    timeZone: Europe/Berlin
  verify:
    image: curlimages/curl
    command: [curl, --fail, --header, 'Host: shop.example.com', 'http://$(FLEET_ADDRESS)/']
  postCompleteDelay: 1m30s
