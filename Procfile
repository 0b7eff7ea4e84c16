web: sh deploy/start.sh --host 0.0.0.0 --take-over
