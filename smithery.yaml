# Starts an installed citecrawl on the user's own machine. Every setting is optional.
startCommand:
  type: stdio
  configSchema:
    type: object
    additionalProperties: false
    properties:
      CITECRAWL_HOME:
        type: string
        description: The data folder
      CITECRAWL_BROWSER:
        type: string
        description: The path of Chromium, Chrome or Edge, if it is not found
      CITECRAWL_RENDER:
        type: string
        enum: [always, auto, never]
        default: always
        description: When pages are opened in the browser; never needs no browser
      CITECRAWL_SEARXNG_URL:
        type: string
        description: The base URL of a SearXNG instance
      CITECRAWL_BRAVE_API_KEY:
        type: string
        description: Turns Brave search on
      CITECRAWL_TAVILY_API_KEY:
        type: string
        description: Turns Tavily search on
  commandFunction: |-
    (config) => ({ command: 'citecrawl-mcp', args: [], env: { ...config } })
  exampleConfig: {}
