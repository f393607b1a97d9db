module example.com/mailer
