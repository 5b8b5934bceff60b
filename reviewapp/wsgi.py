from reviewapp.startup import start_django, web_application

start_django()
application = web_application()
