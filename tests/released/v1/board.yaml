memory: 48M
listen: [127.0.0.1:8080]
max_clients: 4
client_timeout: 30s
plugin_directories: [board.d]
providers:
  mali: {enabled: false, user: nobody, process_memory: 64M}
  system: {rate: 20, buffer: 512K}
  fs_poll: {isolation: process, restarts: 1}
  annotate:
    options: {socket: "", kernel_annotations: false}
